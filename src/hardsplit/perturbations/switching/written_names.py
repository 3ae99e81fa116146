"""Common names of countries that names-dataset lacks or has too few of. They are model-written."""

# Without diacritics.
_VN_SURNAMES = """
Nguyen Tran Pham Hoang Huynh Phan Dang Bui Ngo Duong Dinh Trinh Doan Luong Truong Dao Mai Lam Cao
Luu Vuong Phung Quach Thai Chau Nghiem Trieu Kieu Khuc Luc Mac Ninh Thach Tieu Tong Ton Vien Banh
Diep Dam Giap Khong Lai Lieu Luyen Nhan Ong Phi Quan Tang Thieu Thoi Tiet Uong Vong Chu Dau Dong
Hua Khuat Khuong Leu Luan Nham Nong Sam Tao Trac Trang Ung Bach Bien Chung Danh Giang Hau Huong
Kha Khau Lang Lau Mach Nghe Nhu Phu Tat Tham Tra Trung Le Vu Vo Do Ho Ly Ha Ta To La Tu Du
"""

_VN_MALE = """
Bao Binh Cuong Chien Chinh Cong Dat Duc Dung Duy Hai Hao Hieu Hoan Huan Hung Huy Khai Khang Khiem
Khoa Khoi Kien Kiet Loc Loi Long Manh Minh Nam Nghia Nhat Phat Phong Phuc Phuoc Quang Quoc Quyet
Sang Sinh Son Tai Tan Thang Thien Thinh Tho Thong Thuan Tin Toan Tri Triet Trong Tuan Tung Tuong
Viet Vinh Vuong Bang Canh Chuong Dai Dien Duan Hiep Huu Lap Luat Nhut Thuc Tinh Toai Truyen Kha
Nhuan Doanh Dinh Bach Kinh Liem
"""

_VN_FEMALE = """
Anh Bich Cam Cuc Diem Dieu Duyen Giang Han Hang Hanh Hoa Hong Hue Huong Huyen Lan Lien Linh Loan
Lua Mai Mien Nga Ngan Ngoc Nguyet Nhi Nhung Oanh Phuong Quynh Suong Tam Tham Thu Thuy Thy Tram
Trang Trinh Truc Tuyet Uyen Van Xuan Yen Chau Dao Diep Gam Hau Khue Kieu Kim Lanh Lieu Luyen Man
Nhan Nhu Nuong Phung Que Sen Thoa Thom Thuong Tra Tran Tuoi Vui Xuyen Doan Lai Lam
"""

_TZ_SURNAMES = """
Mushi Massawe Kimaro Mrema Shirima Lyimo Temba Swai Tarimo Urassa Mollel Laizer Mwakyusa Mwakalinga
Mwaipopo Mwakasege Mwakipesile Komba Mbwambo Mgaya Msigwa Sanga Kyando Mahenge Ngowi Minja Moshi
Macha Kessy Kileo Munisi Mtui Shayo Njau Mallya Marwa Chacha Mwita Magesa Masanja Shija Maduhu
Mabula Mayunga Kulwa Nyanda Mapunda Ndunguru Haule Luoga Nchimbi Msuya Mshana Mmbaga Mnzava Mhina
Shemdoe Kihiyo Mdoe Kibona Sichone Rweyemamu Rugemalira Mutalemwa Kaijage Lema Mbise Pallangyo
Nnko Mfinanga Mndeme Kisanga Malisa Meela Chuwa Kavishe Assenga Kimario Mrosso Mlay
"""

_TZ_MALE = """
Juma Hamisi Rajabu Shabani Ramadhani Athumani Bakari Selemani Saidi Omari Hassani Iddi Mussa Issa
Yusufu Abdallah Salum Rashidi Hemedi Jumanne Maulidi Mrisho Kassimu Sadiki Shomari Mbaraka Baraka
Amani Faraji Daudi Yohana Petro Paulo Musa Elia Zakayo Yusuph Emmanuel Godfrey Deogratius Erasto
Japhet Onesmo Festo Frank Innocent Method Gaudence Revocatus Masudi Haruna Idrisa Khamis Makame
"""

_TZ_FEMALE = """
Neema Rehema Upendo Zawadi Tumaini Furaha Subira Mwanaidi Mwajuma Mwanahamisi Mwanaisha Asha Amina
Halima Zainabu Fatuma Mariamu Hadija Salma Zuhura Tatu Pili Sikujua Siwema Tausi Shukuru Saumu
Rukia Habiba Sauda Zaituni Asia Hawa Happiness Witness Glory Devota Editha Scholastica Veronika
Magreth Agnes Ester Elizabeti Anastazia Restituta Leticia Winfrida Grace Joyce Eliza Bahati
"""

_KE_SURNAMES = """
Kamau Mwangi Njoroge Kariuki Maina Kimani Macharia Karanja Njuguna Githinji Gitau Ndungu Mbugua
Waweru Kinyanjui Muriuki Wachira Ngugi Otieno Ochieng Odhiambo Onyango Omondi Owino Okoth Ouma
Oduor Okello Opiyo Odongo Wafula Wanyonyi Simiyu Barasa Wekesa Wanjala Makokha Shikuku Mutua
Musyoka Mutuku Kioko Muli Kyalo Mwendwa Nzioka Kiprop Kipkemboi Cheruiyot Rotich Koech Langat
Kirui Korir Bett Sang Rono Mutai Kosgei Ondieki Nyakundi Momanyi Mogaka Omwenga Mwiti Murithi
Kirimi Mugambi Njeru Nyaga Kazungu Charo Karisa Katana Mwadime Lekishon Ekiru Abdi Warsame
"""

_KE_MALE = """
Brian Kevin Dennis Collins Evans Felix Victor Kennedy Wycliffe Boniface Geoffrey Stephen Peter
Joseph Samuel Daniel David James Francis Patrick Charles Simon Moses Isaac Amos Elijah Gideon
Benson Erick Vincent Fredrick Wilson Josphat Julius Titus Meshack Shadrack Hillary Nicholas Duncan
Kiprotich Kipchumba Kibet Kiptoo Kipkorir Baraka Mwenda Muthomi Kiplagat Kipruto Juma Hamisi
"""

_KE_FEMALE = """
Wanjiru Wanjiku Njeri Wambui Nyambura Wairimu Muthoni Wangari Wangui Waithera Nyokabi Mumbi Akinyi
Atieno Achieng Adhiambo Awino Anyango Auma Akoth Nafula Nekesa Nanjala Naliaka Chebet Jepkosgei
Chepkemoi Cherono Jeptoo Chepkoech Mwikali Mueni Nduku Mumbua Kerubo Moraa Kemunto Kwamboka Kendi
Makena Gakii Kawira Faith Mercy Purity Esther Beatrice Caroline Everlyne Millicent Damaris Eunice
"""

# In characters and in pinyin.
_CN_SURNAMES = """
王 Wang 李 Li 张 Zhang 刘 Liu 陈 Chen 杨 Yang 黄 Huang 赵 Zhao 吴 Wu 周 Zhou 徐 Xu 孙 Sun 马 Ma
朱 Zhu 胡 Hu 郭 Guo 林 Lin 高 Gao 罗 Luo 郑 Zheng 梁 Liang 谢 Xie 宋 Song 唐 Tang 韩 Han 邓 Deng
冯 Feng 曹 Cao 彭 Peng 曾 Zeng 肖 Xiao 田 Tian 董 Dong 潘 Pan 袁 Yuan 蔡 Cai 蒋 Jiang 余 Yu 杜 Du
叶 Ye 程 Cheng 魏 Wei 苏 Su 丁 Ding 任 Ren 卢 Lu 姚 Yao 沈 Shen 钟 Zhong 崔 Cui 谭 Tan 范 Fan
廖 Liao 石 Shi 金 Jin 贾 Jia 夏 Xia 方 Fang 邹 Zou 熊 Xiong 白 Bai 孟 Meng 秦 Qin 邱 Qiu 侯 Hou
"""

_CN_MALE = """
建国 Jianguo 建华 Jianhua 建军 Jianjun 志强 Zhiqiang 志明 Zhiming 志伟 Zhiwei 国强 Guoqiang
国华 Guohua 文博 Wenbo 文杰 Wenjie 俊杰 Junjie 浩然 Haoran 宇轩 Yuxuan 子豪 Zihao 浩宇 Haoyu
明辉 Minghui 晓东 Xiaodong 卫东 Weidong 海涛 Haitao 永强 Yongqiang 德明 Deming 家豪 Jiahao
天宇 Tianyu 立新 Lixin 学军 Xuejun 振华 Zhenhua 宏伟 Hongwei 庆丰 Qingfeng 泽宇 Zeyu 博文 Bowen
强 Qiang 磊 Lei 军 Jun 勇 Yong 杰 Jie 涛 Tao 超 Chao 刚 Gang 斌 Bin 辉 Hui 鹏飞 Pengfei 凯 Kai
"""

_CN_FEMALE = """
秀英 Xiuying 桂英 Guiying 秀兰 Xiulan 玉兰 Yulan 丽娟 Lijuan 丽华 Lihua 晓燕 Xiaoyan 海燕 Haiyan
红梅 Hongmei 雪梅 Xuemei 美玲 Meiling 淑珍 Shuzhen 婷婷 Tingting 欣怡 Xinyi 雨桐 Yutong 诗涵 Shihan
梓涵 Zihan 佳怡 Jiayi 思琪 Siqi 雅静 Yajing 慧敏 Huimin 春梅 Chunmei 凤英 Fengying 晓丽 Xiaoli
梦瑶 Mengyao 若曦 Ruoxi 文静 Wenjing 小红 Xiaohong 玉珍 Yuzhen 静怡 Jingyi 艳 Yan 娟 Juan 敏 Min
静 Jing 玲 Ling 萍 Ping 梅 Mei 倩 Qian 雪 Xue 颖 Ying 婷 Ting 兰 Lan
"""


def _pool(male: str, female: str, surnames: str, part: slice = slice(None)) -> dict[str, list[str]]:
    return {"M": male.split()[part], "F": female.split()[part], "surname": surnames.split()[part]}


# By country, script and kind of name.
POOLS = {
    "VN": {"LATIN": _pool(_VN_MALE, _VN_FEMALE, _VN_SURNAMES)},
    "TZ": {"LATIN": _pool(_TZ_MALE, _TZ_FEMALE, _TZ_SURNAMES)},
    "KE": {"LATIN": _pool(_KE_MALE, _KE_FEMALE, _KE_SURNAMES)},
    "CN": {
        "CJK": _pool(_CN_MALE, _CN_FEMALE, _CN_SURNAMES, slice(0, None, 2)),
        "LATIN": _pool(_CN_MALE, _CN_FEMALE, _CN_SURNAMES, slice(1, None, 2)),
    },
}
